"""The model's side of an audit: what it says of given tours, and tours from its edge."""

from cp_knight.engines.cp_sat.auditing.alone import Alone
from cp_knight.engines.cp_sat.auditing.probes import Probes
from cp_knight.engines.cp_sat.auditing.verdicts import admitted, listings, other_value

__all__ = ["Alone", "Probes", "admitted", "listings", "other_value"]
