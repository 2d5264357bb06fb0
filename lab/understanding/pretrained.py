"""The pretrained model. Its first layers start the encoder, and all twelve teach it what texts mean."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor

from lab.understanding.network import Transformer, fastest_precision, mean_state
from language.understanding.encoder.model import read_vocabulary
from language.understanding.encoder.pieces import UNKNOWN, Speller, find_words, padded, plain

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = 12
BATCH = 64

_OUR_LETTERS = re.compile(r"▁?[a-zàáâäçèéêëìíîïñòóôöùúûüßœ']+|▁?\d{1,2}")
_FIRST_IDEOGRAPH = "\u2e80"  # ideographs and syllables are thousands, and none of our languages has one


class Pretrained:
    def __init__(self) -> None:
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.vocabulary = read_vocabulary(Path(hf_hub_download(MODEL, "tokenizer.json")))
        self._tokenizer = self.tokenizer(range(len(self.vocabulary)))

    def tokenizer(self, pieces: Iterable[int]) -> Tokenizer:
        tokenizer = Tokenizer(models.Unigram([self.vocabulary[piece] for piece in pieces], UNKNOWN))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        return tokenizer

    def useful_pieces(self, texts: Iterable[str], size: int) -> list[int]:
        """Every letter, the pieces of the texts, and the commonest others of the texts' languages.

        Embeddings show a piece's language, so a classifier tells which unseen pieces resemble the seen.
        """
        words = Counter(plain(word.text) for text in texts for word in find_words(text))
        seen = {piece for found in self._tokenizer.encode_batch(list(words)) for piece in found.ids}
        letters = {at for at, (piece, _) in enumerate(self.vocabulary) if _is_letter(piece)}
        ours = np.array(
            [at for at, (piece, _) in enumerate(self.vocabulary) if _OUR_LETTERS.fullmatch(piece)]
        )
        embeddings = self.weights["embeddings.word_embeddings.weight"][ours].numpy()
        embeddings /= embeddings.std()
        classifier = LogisticRegression(C=0.01).fit(embeddings, np.isin(ours, list(seen)))
        merit = classifier.predict_log_proba(embeddings)[:, 1] + [self.vocabulary[at][1] / 2 for at in ours]
        kept = dict.fromkeys([*range(UNKNOWN + 1), *letters, *seen, *ours[np.argsort(-merit)].tolist()])
        return sorted(list(kept)[:size])

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Tensor:
        """The whole model's vector for each text."""
        teacher, speller = Transformer(self.weights, LAYERS).eval(), Speller(self.vocabulary)
        spellings = [speller.spell(find_words(text)) for text in texts]
        order = sorted(range(len(texts)), key=lambda at: len(spellings[at].pieces))
        vectors = []
        with fastest_precision():
            for start in range(0, len(order), BATCH):
                inputs = padded([spellings[at] for at in order[start : start + BATCH]])
                pieces, capitals = map(torch.from_numpy, inputs.values())
                vectors.append(mean_state(teacher(pieces, capitals), pieces).float())
        return torch.cat(vectors)[torch.tensor(order).argsort()]


def _is_letter(piece: str) -> bool:
    return len(piece) == 1 and piece < _FIRST_IDEOGRAPH and piece == piece.lower()
