"""`buds train decoder` and `buds train encoder`."""

from pathlib import Path
from typing import Annotated

import typer

from buds.commands.options import check_outputs
from ontology.errors import BadFileError

app = typer.Typer()


@app.command("decoder")
def train_decoder(
    corpus: Annotated[
        Path, typer.Argument(help="Labelled calls in the DSTC layout: a folder or a tar archive.")
    ],
    out: Annotated[Path, typer.Option(help="The decoder file to write.")],
    split: Annotated[
        str | None, typer.Option(help="Use only the calls of this .flist, such as train.")
    ] = None,
    transcripts: Annotated[
        list[Path] | None, typer.Option(help="Lines of 'words <=> act-slot-value;...'. May be repeated.")
    ] = None,
    transcripts_ontology: Annotated[
        Path | None, typer.Option(help="The town of those lines. [default: the corpus's]")
    ] = None,
    sentences: Annotated[int, typer.Option(min=0, help="How many of the built-in sentences to add.")] = 16000,
    credit: Annotated[str, typer.Option(help="Whose data this is. It is kept in the file.")] = "",
    folds: Annotated[
        bool, typer.Option(help="Also write, beside it, decoders that each leave out some callers.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
) -> None:
    """Learn the cnet decoder from labelled calls and transcripts."""
    from msgspec.structs import replace

    from lab.decoder.examples import collect
    from lab.decoder.training import FOLDS, Trainer, fold_path

    check_outputs(out)
    examples = collect(corpus, split, transcripts or [], transcripts_ontology, sentences, seed)
    typer.echo(f"Learning from {len(examples):,} examples...", err=True)
    trainer = Trainer(examples)
    model = replace(trainer.model(seed), credit=credit)
    model.save(out)
    for fold in range(FOLDS) if folds else ():
        trainer.model(seed, without=fold).save(fold_path(out, fold))
    features = len(model.utterance.features) + len(model.topic.features)
    typer.echo(f"Wrote {out}, with {features:,} features. Use it with `buds serve --decoder {out}`.")


@app.command("encoder")
def train_encoder(
    data: Annotated[Path, typer.Argument(help="A folder that holds visitors/, dstc2/ and dstc3/.")],
    out: Annotated[Path, typer.Option(help="The folder to write.")],
    examples: Annotated[int, typer.Option(min=2000, help="How many sentences to train on.")] = 1_200_000,
    start: Annotated[Path | None, typer.Option(help="The folder of a trained encoder to go on from.")] = None,
    stress: Annotated[
        list[str] | None, typer.Option(help="A sentence file to draw more often, such as near_misses.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
) -> None:
    """Fine-tune the multilingual encoder on visitors' own words."""
    from rich.progress import Progress

    from lab.understanding import written
    from lab.understanding.training import Trainer
    from language.understanding.encoder.scheme import LANGUAGES

    if out.is_file() or not out.parent.is_dir():
        raise BadFileError(f"cannot write {out}: name a folder inside one that exists")
    if unknown := sorted(set(stress or ()).difference(*map(written.kinds, LANGUAGES))):
        raise BadFileError(f"cannot stress {unknown[0]}: {written.FOLDER} has no {unknown[0]}.txt")
    typer.echo("Reading the corpora, and asking the whole pretrained model what they mean...", err=True)
    trainer = Trainer(data, examples, seed, start, stress or ())
    with Progress() as bar:
        task = bar.add_task("Training")
        trainer.train(
            lambda step, steps, loss: bar.update(
                task, completed=step, total=steps, description=f"Loss {loss:5.2f}"
            )
        )
    trainer.save(out)
    typer.echo(f"Wrote {out}. Use it with `buds serve --decoder {out}`.")
