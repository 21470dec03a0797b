"""Evidence that something was taught or learned. It marks what the drain reads."""

from reflect.events.payload import Payload


class Signal(Payload):
    harness: str = ""
    transcript: str = ""


class Teaching(Signal):
    quote: str  # the person's own words, masked
    cue: str = ""


class CorrectionSignal(Teaching):
    """The person told the agent that it did something wrong."""

    TYPE = "signal.correction"


class RuleSignal(Teaching):
    """The person stated something that should hold in later sessions."""

    TYPE = "signal.rule"
