from django.urls import include, path

from quoting.web.desk import actions, cards, editor, files, grading, lists, post, screen
from quoting.web.owner.previews import previewed

app_name = "desk"
_enquiry = [
    path("", screen.page, name="enquiry"),
    path("etat/", screen.news, name="news"),
    path("trace/", screen.trace, name="trace"),
    path("prendre/", actions.claim, name="claim"),
    path("laisser/", actions.release_claim, name="unclaim"),
    path("lignes/", editor.page, name="editor"),
    path("manque/", actions.settle, name="settle"),
    path("manque/apercu/", screen.preview, name="preview"),
    path("devis/<int:revision>.pdf", files.pdf, name="pdf"),
    path("devis/<int:revision>/envoyer/", actions.release_quote, name="release"),
    path("devis/<int:revision>/accepte/", actions.record_consent, name="accepted"),
    path("devis/<int:revision>/refuse/", actions.record_refusal, name="refused"),
    path("commande/<int:order>/retractation/", actions.record_withdrawal, name="withdrawn"),
    path("commande/<int:order>/retour/", actions.record_parts_returned, name="returned"),
    path("question/<int:message>/envoyer/", actions.release_question, name="ask"),
    path("renvoyer/", actions.mail_the_quote, name="mail_quote"),
    path("repondre/", actions.reply, name="reply"),
    path("cas/", actions.keep_as_a_case, name="case"),
    path("note/", actions.add_note, name="note"),
    path("contact/", actions.correct_contact, name="contact"),
    path("decliner/", actions.decline_work, name="decline"),
    path("classer/", actions.set_aside, name="set_aside"),
    path("traite/", actions.mark_handled, name="handled"),
    path("relancer/", actions.hand_back, name="hand_back"),
    path("commencer/", actions.record_early_start, name="early"),
    path("pret/", actions.mark_ready, name="ready"),
    path("remis/", actions.mark_collected, name="collected"),
    path("annuler/", actions.cancel_order, name="cancel_order"),
]
urlpatterns = [
    path("", lists.queue, name="queue"),
    path("avis/", lists.switch_notices, name="notices"),
    path("demandes/nouvelle/", lists.new_request, name="new"),
    path("demandes/<int:pk>/", include(_enquiry)),
    path("photos/<int:pk>.jpg", files.photo, name="photo"),
    path("fichiers/<int:pk>/", files.file, name="file"),
    path("courrier/", post.page, name="post"),
    path("courrier/envois/", post.decide_letters, name="letters"),
    path("courrier/recus/<int:pk>/", post.received, name="received"),
    path("courrier/recus/<int:pk>/original/", files.original, name="original"),
    path("memoire/suggestions/", previewed(cards.page), name="cards"),
    path("controles/", grading.page, name="grading"),
    path("pieces/", lists.purchases, name="purchases"),
    path("export/", lists.export, name="export"),
]
