"""What the service tells players, as typed values. templates/common has a macro for each."""

# A stored notice is found by its kind, so every kind has to be known.
from service.messages import channels as channels
from service.messages import clubs as clubs
