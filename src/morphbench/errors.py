"""The one exception that users are meant to read."""

from morphbench.masking import mask_text


class UserError(Exception):
    """A fault in the user's config or data. The message names the place and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(mask_text(message))
