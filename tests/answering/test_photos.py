import base64
import io

import pytest
from PIL import Image

from quoting.audit.models import Entry
from tests.support.quotes import why
from tests.support.scripts import CHAIN, RUSTY_CHAIN, submit


@pytest.fixture
def with_a_photo(ask, scripted_host, configure):
    def with_a_photo(**settings):
        configure(sending={"mode": "auto"}, model=settings)
        scripted_host.will(submit(CHAIN))
        Image.new("RGB", (1600, 1200)).save(jpeg := io.BytesIO(), "JPEG")
        return ask(RUSTY_CHAIN, photos=[jpeg.getvalue()])

    return with_a_photo


def test_no_photo_leaves_by_default(with_a_photo, scripted_host):
    assert why(with_a_photo()) == ["unread_photo"]
    assert "image" not in str(scripted_host.requests[0]["messages"][1])


def test_a_photo_that_the_model_saw_makes_a_draft(with_a_photo, scripted_host):
    enquiry = with_a_photo(sees_photos=True)
    _text, picture = scripted_host.requests[0]["messages"][1]["content"]
    encoded = picture["image_url"]["url"].removeprefix("data:image/jpeg;base64,")
    assert Image.open(io.BytesIO(base64.b64decode(encoded))).size == (768, 576)
    assert why(enquiry) == ["seen_photo"]
    assert enquiry.quotes.get().status == "draft"
    assert encoded[:200] not in str(list(Entry.objects.values()))
