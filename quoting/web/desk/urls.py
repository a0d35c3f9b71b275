from django.urls import path

from quoting.web.desk import actions, views

app_name = "desk"
urlpatterns = [
    path("", views.queue, name="queue"),
    path("demandes/<int:pk>/", views.enquiry, name="enquiry"),
    path("demandes/<int:pk>/trace/", views.trace, name="trace"),
    path("photos/<int:pk>.jpg", views.photo, name="photo"),
    path("demandes/<int:pk>/devis/<int:revision>/envoyer/", actions.release_quote, name="release"),
    path("demandes/<int:pk>/question/<int:message>/envoyer/", actions.release_question, name="ask"),
    path("demandes/<int:pk>/accepte/", actions.note_acceptance, name="accepted"),
    path("demandes/<int:pk>/classer/", actions.set_aside, name="set_aside"),
    path("demandes/<int:pk>/relancer/", actions.hand_back, name="hand_back"),
]
