"""Who made each token and invitation, from the log. Those of former owners end, as they now would."""

import json
from datetime import timedelta
from typing import Any

from django.db import migrations


def find_makers(apps: Any, schema_editor: Any) -> None:
    users, tokens, invitations = (
        apps.get_model("workshop", name).objects for name in ("User", "Token", "Invitation")
    )
    entries = apps.get_model("audit", "Entry").objects.order_by("number")
    for entry in entries.filter(kind="token.created"):
        number = json.loads(entry.facts)["token"].removeprefix("token:")
        tokens.filter(pk=number).update(made_by=entry.actor)
    for invitation in invitations.exclude(email=""):
        made_at = invitation.expires_at - timedelta(hours=24)  # just after its entry
        if entry := entries.filter(kind="account.invited", at__lte=made_at).last():
            invitations.filter(pk=invitation.pk).update(made_by=entry.actor)
    others = [f"user:{user.pk}" for user in users.exclude(role="owner", is_active=True)]
    tokens.filter(made_by__in=others).update(is_revoked=True)
    invitations.filter(made_by__in=others).delete()
    users.filter(is_active=False).update(session_round=1)


class Migration(migrations.Migration):
    dependencies = [("workshop", "0005_access_and_receipts"), ("audit", "0004_kind_by_date")]
    operations = [migrations.RunPython(find_makers, migrations.RunPython.noop)]
