"""Nobody's lines are overwritten or lost, and the log says whose hand it was."""

import pytest

from quoting.audit.models import Entry
from quoting.desk import claims
from quoting.quotes import revisions
from tests.support.quotes import accept, job, write
from tests.support.scripts import RUSTY_CHAIN


def editor(enquiry):
    return f"/atelier/demandes/{enquiry.pk}/lignes/"


def press(client, page, **button):
    """Posts the editor as it stands on this page."""
    sent = dict(page.context["sheet"].data.lists()) | {"seen": page.context["enquiry"].changes}
    buttons = ("add", "save", "replace", "discard")
    fields = {name: values for name, values in sent.items() if name not in buttons}
    return client.post(page.request["PATH_INFO"], fields | button)


def drafted(enquiry):
    return [(line.item, line.discount_percent) for line in revisions.pending(enquiry).lines.all()]


def shown(page):
    return [row.lines[0].item for row in page.context["rows"]]


def test_a_discount_does_not_spread_to_lines_added_later(ask, owner, owner_client):
    enquiry = ask("Une révision complète")
    write(enquiry, owner, job("revision", discount=50))
    press(
        owner_client,
        press(owner_client, owner_client.get(editor(enquiry)), add="job:purge"),
        save="yes",
    )
    assert drafted(enquiry) == [("revision", 50), ("purge", 0)]


def test_a_colleagues_lines_are_shown_and_replaced_only_on_purpose(ask, mechanic, owner_client):
    enquiry = ask("Une révision complète")
    page = press(owner_client, owner_client.get(editor(enquiry)), add="job:purge")
    write(enquiry, mechanic, job("devoilage"))
    claims.release(enquiry, mechanic)
    for _click in range(2):
        page = press(owner_client, page, save="yes")
        assert "Dévoilage" in page.text.partition('role="alert">\n')[2]
        assert drafted(enquiry) == [("devoilage", 0)]
    press(owner_client, page, replace=page.context["their_version"])
    assert drafted(enquiry) == [("revision", 0), ("purge", 0)]


def test_unsaved_lines_from_before_a_yes_are_not_saved_blind(quoted, owner_client):
    enquiry = quoted()
    press(owner_client, owner_client.get(editor(enquiry)), add="job:purge")
    accept(enquiry)
    page = press(owner_client, owner_client.get(editor(enquiry)), save="yes")
    assert [each.sold.item for each in page.context["theirs"]] == ["chaine", "metro:CH-9"]
    assert revisions.pending(enquiry) is None


def test_unsaved_lines_wait_for_their_author_until_discarded(ask, owner_client, staff_client):
    enquiry = ask("Une révision complète")
    press(owner_client, owner_client.get(editor(enquiry)), add="job:purge")
    assert shown(staff_client.get(editor(enquiry))) == ["revision"]
    page = owner_client.get(editor(enquiry))
    assert shown(page) == ["revision", "purge"]
    press(owner_client, page, discard="yes")
    assert shown(owner_client.get(editor(enquiry))) == ["revision"]


@pytest.mark.parametrize("button", [{}, {"save": "yes"}])
def test_an_editor_that_is_untouched_or_saved_leaves_nothing_behind(ask, owner_client, button):
    enquiry = ask(RUSTY_CHAIN)
    press(owner_client, owner_client.get(editor(enquiry)), **button)
    assert not enquiry.unsaved_lines.exists()


def test_the_editor_shows_agreed_prices(quoted, owner_client, configure):
    accept(enquiry := quoted())
    configure(workshop={"hourly_rate": 60})
    assert "33,15" in owner_client.get(editor(enquiry)).context["sums"]["total"][1]


def test_an_update_after_the_session_has_ended_is_no_sign_in_page(demo, client):
    assert client.get("/atelier/", headers={"HX-Request": "true"}).status_code == 401


def test_what_staff_do_on_the_customers_page_is_logged_as_theirs(quoted, owner_client, owner):
    enquiry = quoted()
    page, before = f"/demande/{enquiry.token}/", Entry.objects.count()
    owner_client.post(f"{page}devis/1/refuser/", {"clicked": "yes"})
    order = accept(enquiry)
    for path in ("commencer/", "personne/", "", f"commande/{order.pk}/renoncer/"):
        owner_client.post(page + path, {"clicked": "yes", "name": "Zoé", "message": "Bonjour"})
    assert {e.kind for e in Entry.objects.filter(number__gt=before, actor=owner.actor)} == {
        "quote.declined",
        "order.early_start_asked",
        "customer.asked_for_a_person",
        "customer.answered",
        "order.withdrawn",
    }


def test_a_hand_over_opens_with_what_was_understood(ask, owner_client):
    enquiry = ask("Ma chaîne 9 vitesses est rouillée, et le cadre est fendu après une chute.")
    assert enquiry.state == "handed_over"
    assert shown(owner_client.get(editor(enquiry))) == ["chaine", "metro:CH-9"]
