"""Any CSV or workbook into rows, for price lists, tariffs and invoices alike."""
