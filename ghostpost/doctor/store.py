"""Whether the store can be written to, and is whole."""

from sqlalchemy.exc import DBAPIError

from ghostpost import wiring
from ghostpost.doctor.finding import Finding, fail, ok
from ghostpost.settings import Settings
from service.store import Store
from service.store.checks import damage_in, try_writing
from service.store.schema import HEAD


def check_store(settings: Settings, store: Store) -> Finding:
    try:
        damage = damage_in(store)
    except DBAPIError as error:
        damage = wiring.cause_of(error)
    if damage:
        advice = "Stop the site, keep a copy of the data folder, and restore the latest backup."
        return fail("store", f"It is damaged: {damage}", advice)
    try:
        try_writing(store)
    except DBAPIError as error:
        return fail(
            "store",
            f"It cannot be written to: {wiring.cause_of(error)}",
            "Check that its disk has room, and that the site's user may write to it.",
        )
    where = f"SQLite in {settings.data}" if store.embedded else "PostgreSQL"
    return ok("store", f"{where}, version {HEAD}.")
