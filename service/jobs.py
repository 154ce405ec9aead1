"""What a worker does when it is woken. Each job owns its transactions and may run twice."""

from collections.abc import Callable, Mapping
from functools import partial

from service.mail.intake import read_letter
from service.mail.sending import Courier, deliver
from service.play.alarms import ring
from service.play.digests import send_digests
from service.play.rulings import rule
from service.play.site import Job, Site
from service.play.sweep import sweep, tidy

Jobs = Mapping[Job, Callable[..., None]]


def jobs_of(site: Site, courier: Courier) -> Jobs:
    return {
        Job.RULE: partial(rule, site, partial(read_letter, site)),
        Job.DELIVER: partial(deliver, site, courier),
        Job.RING: partial(ring, site),
        Job.DIGEST: partial(send_digests, site),
        Job.SWEEP: partial(sweep, site),
        Job.TIDY: partial(tidy, site),
    }
