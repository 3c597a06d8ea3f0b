"""The bundled models, from raw text to `to_mrp()`, on the first 128 sentences of `wsj-dev`."""

from argparse import Namespace

from benchmarks.speed.timing import inputs, least, report


def run(options: Namespace) -> None:
    import spacy

    import spacy_perin
    from benchmarks.speed.yardsticks import Yardsticks
    from spacy_perin.pipeline import bundled

    texts = inputs(options.data / "eds/wsj-dev.mrp.gz", 128)

    def pipe(nlp):
        nlp("The first call loads the model.")
        return lambda: [[g.to_mrp() for g in doc._.graphs.values()] for doc in nlp.pipe(texts)]

    def running_in(precision):
        nlp = spacy.blank("en")
        nlp.add_pipe("semantic_graph", config={"precision": precision})
        return nlp

    yardsticks, nlp, frameworks = Yardsticks(), spacy_perin.load(), bundled.frameworks()
    batched = {
        "B": yardsticks.forward(texts, 16),
        "nlp.pipe": pipe(nlp),
        **{f"nlp.pipe, {kind}": pipe(running_in(kind)) for kind in ("bfloat16", "float32")},
    }
    if len(frameworks) > 1:
        batched[f"nlp.pipe, {' '.join(frameworks)}"] = pipe(spacy_perin.load(*frameworks))
    single = {
        "B1": yardsticks.forward(texts, 1),
        "one sentence a call": lambda: [nlp(text)._.graph.to_mrp() for text in texts],
    }
    seconds = least(batched | single)
    for name, time in seconds.items():
        unit = "B" if name in batched else "B1"
        report(
            name, time, f"{time / seconds[unit]:.3f} {unit}, {len(texts) / time:.0f} sentences/s"
        )
