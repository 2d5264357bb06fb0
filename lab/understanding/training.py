"""Fine-tunes the encoder, and writes it as a folder that `load_encoder` reads."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor

from lab.understanding import losses, targets
from lab.understanding.corpora.dstc9 import Questions
from lab.understanding.curriculum import CREDIT, Curriculum
from lab.understanding.examples import Example
from lab.understanding.network import Network, Transformer, fastest_precision
from lab.understanding.pretrained import Pretrained
from lab.understanding.pruning import prune
from lab.understanding.resuming import resume
from lab.understanding.targets import Meanings
from language.understanding.encoder import model, scheme
from language.understanding.encoder.pieces import Speller, find_words
from ontology.model_files import save_model

LAYERS = 8
NEURONS = 512  # in each feed-forward layer, of the pretrained 1,536
PRUNED_ON = 1500  # examples
VOCABULARY = 34_000
BODY_RATE, HEAD_RATE = 4e-4, 1.5e-3
FULL_RATE_FROM = 1_000_000  # examples; a resumed run that is shorter has lower rates, and so forgets less
WARM_UP = 0.05
ANSWER_STEP = 12  # one step in so many also ranks a venue's stored questions
QUESTIONS_ASKED = 16  # in such a step

Progress = Callable[[int, int, float], None]  # the step, the number of steps, and the loss per example


class Trainer:
    def __init__(
        self, data: Path, count: int, seed: int, start: Path | None = None, stressed: Collection[str] = ()
    ) -> None:
        """`start` is a trained encoder to go on from. `stressed` names sentence files to draw more often."""
        earlier = model.load_encoder(start) if start else None
        self._rate = min(count / FULL_RATE_FROM, 1.0) if start else 1.0
        torch.manual_seed(seed)
        self._random = Random(seed)
        curriculum, pretrained = Curriculum(data, seed, stressed), Pretrained()
        pieces = pretrained.useful_pieces(curriculum.texts(), VOCABULARY)
        self._tokenizer = pretrained.tokenizer(pieces)
        self._speller = Speller([pretrained.vocabulary[piece] for piece in pieces])
        words = [
            piece[1:] for piece in sorted(self._tokenizer.get_vocab()) if re.fullmatch(r"▁\w{4,}", piece)
        ]
        self._examples = curriculum.draw(count, words)
        self._venues = _stored_and_asked(curriculum.questions)
        stored = [example for examples, _ in self._venues for example in examples]
        self._meanings = Meanings([*self._examples, *stored], pretrained, earlier)
        transformer = Transformer(pretrained.weights, LAYERS, pieces)
        sample = self._random.sample(self._examples, min(PRUNED_ON, len(self._examples)))
        groups = targets.groups(sample, self._speller, self._random)
        with torch.no_grad():
            prune(transformer, NEURONS, (self._inputs(example.text for example in group) for group in groups))
        self.network = Network(transformer, self._meanings.projection)
        if start:
            resume(self.network, start)

    def train(self, progress: Progress) -> None:
        groups = targets.groups(self._examples, self._speller, self._random)
        body = list(self.network.transformer.parameters())
        heads = [weight for name, weight in self.network.named_parameters() if "transformer" not in name]
        optimiser = torch.optim.AdamW(
            [{"params": body, "lr": BODY_RATE * self._rate}, {"params": heads, "lr": HEAD_RATE * self._rate}],
            betas=(0.9, 0.98),
            fused=True,
        )
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (WARM_UP * len(groups)), 1 - step / len(groups))
        )
        self.network.train()
        for step, group in enumerate(groups):
            loss = self._loss(group)
            if step % ANSWER_STEP == 0:
                loss += self._answer_loss()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            progress(step + 1, len(groups), loss.item() / len(group))

    def save(self, folder: Path) -> None:
        """The matrices are stored as 8-bit integers."""
        folder.mkdir(exist_ok=True)
        sample = self._inputs(["a hotel", "no"])
        axes = dict.fromkeys(("pieces", "capitals", "tokens"), {0: "sentence", 1: "token"})  # noqa: RUF024
        with TemporaryDirectory() as scratch:
            exact = Path(scratch, model.NETWORK_FILE)
            torch.onnx.export(
                self.network.eval(),
                sample,
                exact,
                input_names=["pieces", "capitals"],
                output_names=["sentences", "tokens"],
                dynamic_axes=axes | {"sentences": {0: "sentence"}},
                opset_version=18,
                dynamo=False,
            )
            quantize_dynamic(exact, folder / model.NETWORK_FILE, ["MatMul", "Attention"], per_channel=True)
        self._tokenizer.save(str(folder / model.TOKENIZER_FILE), pretty=False)
        save_model(folder / model.MANIFEST_FILE, model.KIND, model.FORMAT, self._manifest())

    def _loss(self, examples: Sequence[Example]) -> Tensor:
        batch = targets.batch(examples, self._speller, self._meanings)
        sentences, tokens = self._run(batch.pieces, batch.capitals)
        words = batch.pooling @ tokens
        return (
            losses.sentence_loss(sentences, batch)
            + losses.word_loss(words, batch)
            + losses.span_loss(words, batch, self._meanings)
            + losses.unplaced_loss(words, batch, self._meanings)
        )

    def _answer_loss(self) -> Tensor:
        ((stored, asked),) = self._random.choices(self._venues, [len(asked) for _, asked in self._venues])
        asked = self._random.sample(asked, min(len(asked), QUESTIONS_ASKED))
        batch = targets.batch(stored, self._speller, self._meanings)
        stored_rows, _ = self._run(batch.pieces, batch.capitals)
        asked_rows, _ = self._run(*self._inputs(question for question, _ in asked))
        vectors = (rows[:, scheme.VECTOR_COLUMNS] for rows in (asked_rows, stored_rows))
        ranking = losses.answer_loss(
            next(vectors), next(vectors), torch.tensor([right for _, right in asked])
        )
        return ranking + losses.sentence_loss(stored_rows, batch) / 2

    def _inputs(self, texts: Iterable[str]) -> tuple[Tensor, Tensor]:
        return targets.inputs([self._speller.spell(find_words(text)) for text in texts])

    def _run(self, pieces: Tensor, capitals: Tensor) -> tuple[Tensor, Tensor]:
        with fastest_precision():
            sentences, tokens = self.network(pieces, capitals)
        return sentences.float(), tokens.float()

    def _manifest(self) -> model.Manifest:
        meanings, concepts = self._meanings, {}
        for tag in sorted({tag for tag, _ in meanings.concepts}):
            rows = [at for at, (own, _) in enumerate(meanings.concepts) if own is tag]
            packed = meanings.concept_vectors[rows].numpy().astype("<f2").tobytes()
            concepts[tag] = model.Concepts([meanings.concepts[at][1] for at in rows], packed)
        return model.Manifest(list(scheme.LABELS), concepts, CREDIT)


def _stored_and_asked(questions: Questions) -> list[tuple[list[Example], list[tuple[str, int]]]]:
    return [
        ([questions.example(question) for question in venue.stored], venue.asked)
        for venue in questions.venues
        if not venue.is_held_out
    ]
