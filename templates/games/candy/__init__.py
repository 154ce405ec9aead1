"""The look and the wording of Ghosts Love Candy Too."""
