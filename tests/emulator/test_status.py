"""What a run under the model proves, and that it never passes for a GPU's."""

import pytest

from kwiki.corpus.wiki import load_wiki
from kwiki.site.contents import build_site
from support import CLAIM, KERNEL, MANIFEST, PAGE, gpu

RECORD = "snippets/scale/evidence/emulated/sm100.json"
ERROR = {"error": {"variant": "scalar", "at_most": 0.001}}
FAULT = {"code": "model-fault", "message": "tensor memory is never freed", "case": "1"}
B200 = gpu("b200", "sm100")


def emulate(wiki, **faults):
    record, snippet = wiki.made_up_record(), load_wiki(wiki.root).snippets["scale"]
    del record["variants"]["torch"]
    for name, run in record["variants"].items():
        errors = {case: {"rel_l2": 1e-4} for case in snippet.variants[name].emulated_cases}
        outcome = {"fault": faults[name]} if name in faults else {"errors": errors}
        record["variants"][name] = {"fingerprint": run["fingerprint"], **outcome}
    return wiki.record(record | {"emulates": "sm100"})


def measure_with_check_cases(wiki, device):
    record, snippet = wiki.made_up_record(device=device), load_wiki(wiki.root).snippets["scale"]
    for name, run in record["variants"].items():
        run["errors"] |= {case: {"rel_l2": 1e-7} for case in snippet.variants[name].check_cases}
    return wiki.record(record)


def test_an_error_claim_is_emulated_and_a_speed_claim_stays_unmeasured(wiki):
    wiki.claim(ERROR, architectures=["sm100"])
    assert emulate(wiki).status == 0
    assert (wiki.root / RECORD).is_file() and wiki.codes() == []
    verdict = wiki.verdict("extra")
    assert (verdict["status"], verdict["unmeasured_on"]) == ("emulated", ["sm100"])
    assert [(each["gpu"], each["status"]) for each in verdict["results"]] == [(None, "emulated")]
    assert wiki.verdict(CLAIM)["status"] == "unmeasured"


def test_every_view_says_emulated_and_none_names_the_host(wiki):
    page = wiki.claim(ERROR, architectures=["sm100"])
    wiki.append(page, "Its error is {{claim:extra}}.\n")
    emulate(wiki)
    shown = wiki.run("show", "hw-claims").out
    assert "1.0e-4 (emulated)" in shown and "Not measured on a GPU." in shown
    listed = " ".join(wiki.run("claims").out.split())
    assert "on a model of sm100" in listed and "emulated (unmeasured on sm100)" in listed
    for filters in ([], ["--architecture", "sm100"]):
        assert "hw-claims" in wiki.run("search", "--status", "emulated", *filters).out
        assert "hw-claims" not in wiki.run("search", "--status", "measured", *filters).out
    assert "H100" not in shown


def test_the_site_marks_it_as_unproven(wiki):
    page = wiki.claim(ERROR, architectures=["sm100"])
    wiki.append(page, "Its error is {{claim:extra}}.\n")
    emulate(wiki)
    documents = build_site(wiki.root).documents
    assert "kw-claim kw-emulated kw-unproven" in documents[page].html
    assert "--all --emulate" in documents[page].html
    assert any("correct on a model of sm100" in each.html for each in documents.values())
    assert not any("kw-status kw-measured" in documents[each].html for each in (page, PAGE))


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        (ERROR, {"architectures": ["sm90"]}),
        (ERROR, {"gpus": ["b200"]}),
        ({"error": ERROR["error"] | {"over": "torch"}}, {}),
        ({"error": ERROR["error"] | {"metric": "vendor_ratio"}}, {}),
    ],
)
def test_the_model_has_no_say_on_other_gpus_or_on_vendors(wiki, kind, keys):
    wiki.claim(kind, **keys)
    emulate(wiki)
    assert wiki.verdict("extra")["status"] == "unmeasured"


def test_a_claim_on_a_case_that_the_model_left_out_stays_unmeasured(wiki):
    scalar = load_wiki(wiki.root).snippets["scale"].variants["scalar"]
    wiki.claim({"error": ERROR["error"] | {"cases": [scalar.check_cases[0], scalar.cases[0]]}})
    emulate(wiki)
    assert wiki.verdict("extra")["status"] == "unmeasured"


def test_a_fault_under_the_model_fails_until_a_real_gpu_outranks_it(wiki):
    wiki.claim(ERROR, architectures=["sm100"])
    assert emulate(wiki, scalar=FAULT).status == 1
    assert sorted(wiki.codes()) == ["failed-claim", "failed-variant"]
    measure_with_check_cases(wiki, B200)
    assert (wiki.verdict("extra")["status"], wiki.codes()) == ("measured", [])


def test_an_emulated_record_leaves_that_of_its_host_alone(wiki):
    wiki.claim(ERROR)
    measure_with_check_cases(wiki, gpu())
    emulate(wiki)
    verdict = wiki.verdict("extra")
    assert (verdict["status"], verdict["unmeasured_on"]) == ("measured", ["sm100"])
    assert wiki.verdict(CLAIM)["status"] == "measured"


def test_it_goes_stale_with_the_code(wiki):
    wiki.claim(ERROR, architectures=["sm100"])
    emulate(wiki)
    wiki.edit(KERNEL, "2.0f * x[i]", "x[i] + x[i]")
    (finding,) = wiki.findings()
    assert finding["code"] == "stale-claim" and "--architecture sm100 --emulate" in finding["fix"]


def test_it_cannot_be_filed_as_a_gpus(wiki):
    emulate(wiki)
    (wiki.root / RECORD).rename(wiki.root / "snippets/scale/evidence/h100.json")
    assert wiki.codes() == ["misplaced-evidence"]


def test_what_only_the_model_catches_waits_for_no_gpu(wiki):
    wiki.edit(MANIFEST, "entry: launch_scalar", "entry: launch_scalar\n    fault: model-fault")
    wiki.claim({"caught": {"variant": "scalar", "says": "never freed"}})
    assert wiki.verdict("extra")["status"] == "unmeasured"
    emulate(wiki, scalar=FAULT)
    verdict = wiki.verdict("extra")
    assert (verdict["status"], verdict["unmeasured_on"]) == ("emulated", [])


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--architecture", "sm120"], "no model of sm120"), (["--profile"], "describe the model")],
)
def test_bench_refuses_what_the_model_cannot_answer(wiki, options, words):
    result = wiki.run("bench", wiki.root / KERNEL, "--problem", "scale", "--emulate", *options)
    assert result.status == 2 and words in result.err
