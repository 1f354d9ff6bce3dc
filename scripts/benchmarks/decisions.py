"""Measures how often a server's decisions are right, on a few model-labelled sentences.

They had a part in one choice of the thinker's wording: to show an underscore in a label as a space.
"""

import argparse
import json
import statistics
import urllib.request
from typing import Any

PATIENCE_S = 300

# Each intent's name as a function, and what users say.
INTENTS = {
    "weather": (
        "get_weather",
        ["Is it going to rain on Sunday?", "Do I need a coat today?", "How hot will it get?", "Any snow this week?"],
    ),
    "music": (
        "play_music",
        ["Play something by Adele.", "Skip this song.", "I feel like some Mozart.", "Shuffle my workout playlist."],
    ),
    "alarms": (
        "set_alarm",
        ["Get me up at half past six.", "Set an alarm for noon.", "Snooze for ten minutes.", "Don't let me oversleep."],
    ),
    "food": (
        "order_food",
        ["Order a large pizza.", "I'm hungry.", "Get me some sushi for tonight.", "Two burgers and fries, please."],
    ),
    "travel": (
        "book_travel",
        ["Book a flight to Rome.", "When is the next train to Leeds?", "I need a hotel in Oslo.", "Get me a taxi."],
    ),
}
LEVELS = ["negative", "neutral", "positive"]
REVIEWS = [
    ["It broke after one day.", "The staff were rude.", "What a waste of money.", "I will never come back."],
    ["It came on Tuesday.", "The box is blue.", "I bought two of them.", "The shop is on the corner."],
    ["I love it!", "The best meal I have had in years.", "Works perfectly.", "Everyone was so kind."],
]


def decide(url: str, text: str, questions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    body = json.dumps({"input": text, "questions": questions}).encode()
    request = urllib.request.Request(f"{url}/v1/decisions", body, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request, timeout=PATIENCE_S) as response:
        return list(json.load(response)["answers"])


def choice(values: list[str]) -> dict[str, Any]:
    return {"type": "choice", "instructions": "What does the user want?", "choices": [{"value": v} for v in values]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    url = parser.parse_args().url
    results: dict[str, list[tuple[bool, float]]] = {}

    def count(name: str, answer: dict[str, Any], right: bool) -> None:
        results.setdefault(name, []).append((right, answer["antiphon"]["label_mass"]))

    topics = list(INTENTS)
    functions = [function for function, _ in INTENTS.values()]
    for index, (topic, (function, sentences)) in enumerate(INTENTS.items()):
        for number, text in enumerate(sentences):
            # Half of the predicates name the sentence's own topic, and half the one before.
            holds = number % 2 == 0
            about = {"type": "predicate", "instructions": f"Is this about {topic if holds else topics[index - 1]}?"}
            answers = decide(url, text, [choice(topics), choice(topics[::-1]), choice(functions), about])
            count("choice of topics", answers[0], answers[0]["choice"] == topic)
            count("choice of topics, reversed", answers[1], answers[1]["choice"] == topic)
            count("choice of functions", answers[2], answers[2]["choice"] == function)
            count("predicate", answers[3], (answers[3]["probability"] > 0.5) == holds)
    levels = [{"label": label} for label in LEVELS]
    for level, sentences in enumerate(REVIEWS):
        for text in sentences:
            [answer] = decide(url, text, [{"type": "score", "instructions": "What is the tone?", "levels": levels}])
            count("score, rounded", answer, round(answer["score"]) == level)
    for name, rows in results.items():
        mass = statistics.median(mass for _, mass in rows)
        print(f"{name}: {sum(right for right, _ in rows)} of {len(rows)}, median label_mass {mass:.3f}")


if __name__ == "__main__":
    main()
