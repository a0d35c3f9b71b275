from django.urls import path

from quoting.web.customer import views

app_name = "customer"
urlpatterns = [
    path("", views.form, name="form"),
    path("demande/<slug:token>/", views.enquiry, name="enquiry"),
    path("demande/<slug:token>/personne/", views.ask_for_a_person, name="person"),
]
