"""markovify and cobe with their default settings. This runs in their environment: peers.py ACTION MODEL TEXT"""

import json
import sys
import time
from pathlib import Path


def times(work, prompts):
    seconds = []
    for prompt in prompts:
        began = time.perf_counter()
        work(prompt)
        seconds.append(round(time.perf_counter() - began, 5))
    return seconds


def markovify_learn(model, text):
    import markovify

    model.write_text(markovify.NewlineText(text, well_formed=False).to_json())


def markovify_reply(model, text):
    import markovify

    chain = markovify.NewlineText.from_json(model.read_text())
    return {"reply": times(lambda _: chain.make_sentence(), text.splitlines())}


def cobe_learn(model, text):
    from cobe.brain import Brain

    brain = Brain(str(model))
    brain.start_batch_learning()
    for line in text.splitlines():
        brain.learn(line)
    brain.stop_batch_learning()


def cobe_reply(model, text):
    from cobe.brain import Brain

    brain, prompts = Brain(str(model)), text.splitlines()
    return {"reply": times(brain.reply, prompts), "walk": times(lambda p: brain.reply(p, loop_ms=0), prompts)}


if __name__ == "__main__":
    action, model, text = sys.argv[1:]
    print(json.dumps(globals()[action](Path(model), Path(text).read_text(encoding="utf-8"))))
