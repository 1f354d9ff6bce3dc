"""Prints scored turns as JSON lines, from the oldest that Kafka has: read_scores.py KAFKA_ADDRESS [TURN_ID]

With a turn's id, it prints that turn alone and stops. docs/scoring.md says how to make the module antiphon.v1.
"""

import json
import sys

from antiphon.v1.scoring_pb2 import ScoredTurn
from kafka import KafkaConsumer


def main(address: str, wanted: str | None = None) -> None:
    # With a group_id, it would go on from where it last stopped.
    consumer = KafkaConsumer("antiphon.scored-turns", bootstrap_servers=address, auto_offset_reset="earliest")
    seen = set()
    for record in consumer:
        turn = ScoredTurn.FromString(record.value)
        if turn.format_version > 1:
            sys.exit(f"this script cannot read format version {turn.format_version}")
        # A turn may come twice.
        if turn.turn_id in seen or wanted not in (None, turn.turn_id):
            continue
        seen.add(turn.turn_id)
        summary = {
            "turn_id": turn.turn_id,
            "metadata": dict(turn.metadata),
            "wer": turn.wer if turn.HasField("wer") else None,
            "tail_cut": turn.tail_cut,
            "mistakes": [[step.reference, step.heard] for step in turn.alignment if step.reference != step.heard],
        }
        print(json.dumps(summary), flush=True)
        if wanted:
            break
    consumer.close()


if __name__ == "__main__":
    main(*sys.argv[1:3])
