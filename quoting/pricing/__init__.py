"""Money, landed cost and totals. Plain Python: no Django, no clock, no storage."""
