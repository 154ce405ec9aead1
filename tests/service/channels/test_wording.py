from dataclasses import fields
from datetime import UTC, datetime

import pytest

from service.messages.channels import ChannelNotice, ChannelRefusal
from service.render.wording import Wording
from service.text.languages import LANGUAGES


@pytest.mark.parametrize("cls", ChannelNotice.__subclasses__() + ChannelRefusal.__subclasses__())
def test_every_notice_and_refusal_is_worded_in_each_language(cls):
    value = cls(**{each.name: "slack" if each.type is str else 1 for each in fields(cls)})
    said = set()
    for language in LANGUAGES:
        say = Wording(language, None, datetime.now(UTC))
        is_notice = isinstance(value, ChannelNotice)
        said.add(say.notice(value, None) if is_notice else say.refusal(cls.kind, value.details))
    assert len(said) == len(LANGUAGES)
    assert not any(cls.kind in each or not each for each in said)
