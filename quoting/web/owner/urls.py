from django.urls import path

from quoting.web.owner import welcome

app_name = "owner"
urlpatterns = [
    path("bienvenue/<slug:token>/", welcome.create_account, name="welcome"),
    path("demo/", welcome.install_demo, name="demo"),
]
