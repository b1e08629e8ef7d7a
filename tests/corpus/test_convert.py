import json
import subprocess
import sys

from corpus.__main__ import main
from tests.corpus.samples import PAIRS, PAIRS_CSV, PAPER_JSONL, records


def test_convert_prints_utf8_papers_in_any_locale_and_warns_on_standard_error(save):
    path = save("Nr,Words,Reviewer\n1,Naïve.,Ada\n")
    flags = ["--column", "Paper ID=Nr", "--column", "text=Words"]
    done = subprocess.run(
        [sys.executable, "-m", "corpus", "convert", path, *flags],
        env={"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout) == {"id": "1", "reviews": [{"text": "Naïve."}]}
    assert done.stderr == b"warning: left out the confidential field 'Reviewer'\n"


def test_bad_input_gives_one_message_and_no_output(save, capsys):
    path = save(PAPER_JSONL + '{"reviews": []}')
    assert main(["convert", str(path)]) == 1
    assert capsys.readouterr() == ("", f"error: {path}, line 2: the paper's id is missing\n")


def test_pairs_are_printed_if_they_are_alone_or_asked_for(save, capsys):
    pairs, papers = str(save(PAIRS_CSV, "pairs")), str(save(PAPER_JSONL, "papers"))
    for arguments in ([pairs], [pairs, papers, "--pairs", "jsonl"]):
        main(["convert", *arguments])
        assert records(save(capsys.readouterr().out)) == PAIRS
    main(["convert", pairs, papers])
    warning = "warning: left out 2 rows of pairs, which --pairs prints\n"
    assert capsys.readouterr() == (PAPER_JSONL, warning)
