"""Item scores on the DSTC3 transcripts: `python -m bench.transcripts [DECODER [FOLDER]]`.

The shipped decoder was trained on these lines, so name one that was not.
"""

import sys
from pathlib import Path

from db.importing.build import read_town
from lab.decoder.examples import read_transcripts
from lab.decoder.scores import score_items
from language.decoders import load_decoder
from language.utterance import Utterance

FOLDER = Path(__file__).parents[2] / "shared/data/dstc3"


def main(chosen: str = "cnet", folder: str | Path = FOLDER) -> None:
    ontology = read_town(Path(folder, "venues.json"), ontology=Path(folder, "ontology.json")).ontology
    train, valid = (read_transcripts(Path(folder, f"utterances-{split}.txt")) for split in ("train", "valid"))
    seen = {text for text, _ in train}
    for name in ("grammar", chosen):
        decoder = load_decoder(name, ontology)
        for which, lines in (("valid", valid), ("unseen", [line for line in valid if line[0] not in seen])):
            found = score_items((decoder.decode(Utterance(text=text), ()), acts) for text, acts in lines)
            print(f"{which:6} {len(lines):5} lines  F-score {found.f_score:.4f}  ICE {found.ice:.3f}  {name}")


if __name__ == "__main__":
    main(*sys.argv[1:3])
