import json

import pytest

from lab.corpus import Corpus
from ontology.errors import BadFileError


def test_calls_whose_folders_share_a_name_are_told_apart(tmp_path):
    for day in ("monday", "tuesday"):
        (folder := tmp_path / "data" / day / "call-1").mkdir(parents=True)
        (folder / "log.json").write_text(json.dumps({"session-id": day, "turns": []}))
    (tmp_path / "dev.flist").write_text("monday/call-1\n")
    (tmp_path / "vague.flist").write_text("call-1\n")
    corpus = Corpus(tmp_path)
    assert [call.id for call in corpus.calls()] == ["monday", "tuesday"]
    assert [call.id for call in corpus.calls("dev")] == ["monday"]
    with pytest.raises(BadFileError, match="or several"):
        list(corpus.calls("vague"))
