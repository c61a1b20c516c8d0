"""Faults that users of similar tools report, each with the right result."""

import json
from pathlib import Path

_LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, _LINES)}
