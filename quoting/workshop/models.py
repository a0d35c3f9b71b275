from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    STAFF = "staff", _("Staff")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email__iexact=username)


class User(AbstractBaseUser):
    email = models.EmailField(_("Email address"), unique=True)
    name = models.CharField(_("Your name"), max_length=100)
    role = models.CharField(max_length=10, choices=Role)
    is_active = models.BooleanField(default=True)
    wants_mail = models.BooleanField(default=True)  # about new and overdue requests

    # Two-step sign-in
    totp_secret = models.TextField(blank=True, default="")  # sealed; empty when it is off
    totp_step = models.PositiveBigIntegerField(default=0)  # of the last code, so none works twice
    recovery_digests = models.JSONField(default=list)
    code_failures = models.PositiveIntegerField(default=0)
    codes_paused_until = models.DateTimeField(null=True)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[UserManager] = UserManager()

    def get_session_auth_hash(self) -> str:
        """Sessions end when the second step changes, as they do when the password does."""
        facts = super().get_session_auth_hash() + self.totp_secret
        return salted_hmac("session", facts, algorithm="sha256").hexdigest()

    @property
    def has_two_steps(self) -> bool:
        return bool(self.totp_secret)

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def actor(self) -> str:
        """This person in the audit log, which holds no names."""
        return f"user:{self.pk}"


class Invitation(models.Model):
    """A link that creates one account. Only the digest of its token is kept."""

    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=Role)
    email = models.EmailField(blank=True)  # if given, the account must have it
    expires_at = models.DateTimeField()


class ConfigVersion(models.Model):
    """The configuration as it stood. Rows are never changed; the last one is in force."""

    number = models.PositiveIntegerField(primary_key=True)
    document = models.TextField()
    digest = models.CharField(max_length=64)
    actor = models.CharField(max_length=40)
    created_at = models.DateTimeField(default=timezone.now)


class Secret(models.Model):
    name = models.CharField(max_length=400, primary_key=True)
    sealed = models.TextField()


class Scope(models.TextChoices):
    REQUESTS = "requests", _("Submit requests, and follow its own")
    ORDERS = "orders", _("Read accepted quotes, with their customers")
    CATALOGUE = "catalogue", _("Search the catalogue, at selling prices")
    DRAFT = "draft", _("Draft quotes for staff to approve")
    MEMORY = "memory", _("Read the agent's memory")
    METRICS = "metrics", _("Read the figures for monitoring")


class Token(models.Model):
    """Only its digest is kept. A revoked one stays, since the log speaks of it."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    scopes = models.JSONField()
    used_at = models.DateTimeField(null=True)
    is_revoked = models.BooleanField(default=False)

    @property
    def actor(self) -> str:
        return f"token:{self.pk}"
