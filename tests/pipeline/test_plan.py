"""What is planned, refused and outdated. No job runs here."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

import facesr
from facesr import InputError
from facesr.cli.run import workflow_folder
from facesr.datasets.lfw import LFW
from facesr.datasets.orl import ORL
from facesr.methods.framework.base import EXTRAS
from facesr.pipeline.planning.planner import Planner

BOXED = {"degradation": {"kernel": "box"}, "recognisers": ["cosine"]}
CLAIM = {"text": "", "items": "quality", "metric": "psnr", "below": {"method": "ne"}}
MISSPELT = {"kind": "claims", "title": "", "claims": [CLAIM | {"above": {"kk": 50}}]}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FACESR_DATA", raising=False)


def plan(**overrides):
    return Planner(workflow_folder(), overrides)


def computing(jobs):
    steps = ("register", "degrade", "fit", "upscale", "score", "enrol", "recognise")
    return {name: job.step for name, job in jobs.items() if job.step in steps}


def new_steps(before, after):
    return Counter(step for name, step in computing(after.jobs).items() if name not in before.jobs)


def test_a_sweep_adds_only_the_new_variant_and_fits_nothing():
    added = new_steps(plan(), plan(method__lmcss__k="50,100,150"))
    assert added == {"upscale": 4, "score": 4, "recognise": 4}


@pytest.mark.parametrize(
    "overrides",
    [
        {"method.lmcss.k": [150, "50", 50]},
        {"method": {"lmcss": {"k": "[50, 150]"}}},
        {"scales": "5, 4.0, 8/3, 2"},
        {"method__lmcss__sparsity": "1e-2"},
        {"name": "other", "data": "moved"},
    ],
)
def test_other_spellings_are_the_same_jobs(overrides):
    assert computing(plan(**overrides).jobs) == computing(plan().jobs)


def test_lists_multiply_within_their_own_method():
    swept = plan(scales=4, method__lmcss__sparsity="0.01,0.02,0.03", method__ne__k="10,20")
    runs = Counter(job.settings["method"] for job in swept.jobs.values() if job.step == "upscale")
    assert runs == {
        "bicubic": 1,
        "ne": 2,
        "eigen_patches": 1,
        "lmcss": 6,
        "ssr2": 1,
        "kernel_cascade": 1,
    }


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"experiment": "lwf"}, "unknown experiment 'lwf'.*Choices: .*lfw"),
        ({"dataset": "celeba"}, "unknown dataset 'celeba'.*Choices: .*orl"),
        ({"scale": 4}, "unknown setting 'scale'. Did you mean 'scales'"),
        ({"methods": "ne,lmcs"}, "unknown method 'lmcs'. Did you mean 'lmcss'"),
        ({"method__lmcs__k": 3}, "'lmcs' is not among.*Choices: .*lmcss"),
        ({"method__lmcss__kk": 3}, "lmcss: unknown setting 'kk'.*Choices: .*sparsity"),
        ({"method__lmcss__k": "abc"}, "k=abc: should be a whole number"),
        ({"method__lmcss__k": "50,-1"}, "k=-1: should be a whole number above 0"),
        ({"method__lmcss__k": 5000}, "k=5000: there are only 278 training faces"),
        ({"method__lmcss__k": ""}, "k has no value"),
        ({"method__lmcss": 3}, "method.lmcss=3: should be a valid dictionary"),
        ({"method__lmcss__k": list(range(1, 2000))}, "over the limit"),
        ({"methods": "ne", "method__lmcss__k": 3}, "'lmcss' is not among this run's methods"),
        ({"methods": ""}, "methods"),
        ({"scales": "4,0.5"}, "scales=0.5: should be greater than 1"),
        ({"scales": "1e999"}, "should be a number"),
        ({"scales": "40/15,2.67"}, "tables would merge"),
        ({"add": "sys"}, "built in"),
        ({"add": "~nobody_at_all/a.py"}, "no such file"),
        ({"outputs__mine": "~nobody_at_all"}, "is not a folder"),
        ({"report__cmc__published": "fei"}, "only below a table"),
        ({"experiment": "robustness", "method__kernel_cascade__robust": False}, "its own value"),
        ({"report__recognition__design": BOXED}, "different conditions"),
        ({"report__claims": MISSPELT}, "unknown setting 'kk'"),
        ({"scales__x": 1}, "scales has no settings"),
        ({"degradation__kernel": "sinc"}, "should be 'bicubic', 'pyramid' or 'box'"),
        ({"degradation__kernel": "pyramid"}, "not by 5"),
        ({"conventions": "relased"}, "Did you mean 'released'"),
        ({"conventions": "released", "scales": 3.3}, "drift apart"),
        ({"dataset__folds": 1}, "folds=1"),
        ({"dataset__fold": 3}, "dataset orl: unknown setting 'fold'"),
        ({"recognisers": "lpb"}, "unknown recogniser 'lpb'"),
        ({"recognisers": "gabor"}, "no pictures in the role extra_train"),
        ({"name": "../up"}, "name: '../up' should be made of letters"),
        ({"name": "reference"}, "another use"),
        ({"report__quality__kind": "pie"}, "unknown kind 'pie'"),
        ({"report__quality__metrics": "pnsr"}, "unknown metric 'pnsr'"),
        ({"report__cmc__metrics": "lbp_auc"}, "unknown metric 'lbp_auc'. Choices: none"),
        ({"report__cmc__design__method__lmcs__k": 3}, "item cmc: unknown method 'lmcs'"),
        ({"report__cmc__design": ["a"]}, "should be a valid dictionary"),
        ({"report__cmc__kind": "sweep", "method__lmcss__k": 50}, "several values"),
        ({"training": "orl", "training__folds": 3}, "would share people"),
        ({"report__all__kind": "cmc", "report__all__title": "x"}, "name of a rule"),
        ({"degradation__nosie": 1}, "Did you mean 'noise'"),
        ({"degradation__jpeg": "50,101"}, "jpeg=101"),
        ({"degradation__noise": list(range(100)), "degradation__jpeg": "1,2,3"}, "over the limit"),
        ({"degradation__noise": list(range(99)), "method__ne__k": [*range(1, 99)]}, "runs is over"),
        ({"training_degradation__kernel": "box"}, "unknown setting 'kernel'"),
        ({"landmarks": "small"}, "needs frame=shape_free"),
        ({"frame": "shape_free", "split": "wild"}, "has no frame"),
        ({"method__ne__train_faces": 279}, "only 278 training faces"),
        ({"method__lmcss__train_faces": 100, "method__lmcss__k": 150}, "there are only 100"),
        ({"method__bicubic__train_faces": 100}, "unknown setting 'train_faces'"),
        ({"dataset": "fei", "training": "fei_london"}, "the same people"),
        ({"dataset": "fei", "mirror": True, "recognisers": []}, "registered already"),
        ({"dataset": "fei"}, r"role gallery.*recognisers=\[\]"),
        ({"add": "missing.py"}, "missing.py: no such file"),
        ({"add": "lmcs"}, "Did you mean 'lmcss'"),
        ({"outputs__mine": "nowhere"}, "nowhere is not a folder"),
        ({"outputs__mine": "."}, "x5 is missing"),
        ({"outputs__ne": "."}, "is a method's name"),
    ],
)
def test_a_mistake_is_refused_with_the_choices(overrides, message):
    with pytest.raises(InputError, match=message):
        plan(**overrides)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("a/2.jpg,a,probe", "both train and probe: a"),
        ("A/2.jpg,a,gallery", "both train and gallery: A"),
        ("b/3.jpg,b,validation_probe", "both validation_probe and probe: b"),
        ("d/1.jpg,d,probe", "must be in the gallery, but these are not: d"),
    ],
)
def test_an_unfair_split_is_refused(extra, message):
    rows = "path,subject,role a/1.jpg,a,train b/1.jpg,b,gallery b/2.jpg,b,probe c/1.jpg,c,gallery"
    Path("split.csv").write_text("\n".join([*rows.split(), extra]))
    with pytest.raises(InputError, match=message):
        plan(
            dataset="lfw",
            dataset__protocol="split.csv",
            methods="ssr2",
            method__ssr2__safeguards=False,
        )


def test_a_users_own_experiment_is_found_and_checked():
    Path("config/experiment").mkdir(parents=True)
    mine = Path("config/experiment/mine.yaml")
    mine.write_text("# @package _global_\ndefaults: [quickstart]\nmethods: [ne]\nscales: [3]\n")
    assert plan(experiment="mine").plan().results == "results/mine"
    assert Counter(computing(plan(experiment="mine").jobs).values())["upscale"] == 1
    for text, message in [
        ("# @package _global_\nmethod: {lmcs: {k: 3}}", "unknown method 'lmcs'"),
        ("# @package _global_\nscales: [3", "mine"),
        ("name: 007", r"mine.yaml, line 1: 007 is ambiguous; put it in quotes"),
        ("name: 1.10", "put it in quotes"),
        ("outputs: {no: here}", "put it in quotes"),
        ("\nmethod: {ne: {k: 050}}", "line 2: 050 is ambiguous.*leading zeros"),
        ("degradation:\n  blur: 0,5", "a fraction with a point"),
        ("report: x", "report=x"),
        ("just words", "key: value"),
    ]:
        mine.write_text(text)
        with pytest.raises(InputError, match=message):
            plan(experiment="mine")
    assert plan().plan().results == "results/quickstart"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("start", ["# @package _global_\n", "\n# Mine, à Paris\n---\n"])
def test_an_experiment_saved_on_windows_is_the_same(encoding, start):
    Path("config/experiment").mkdir(parents=True)
    text = f"{start}defaults: [quickstart]\n\nmethods: [ne]\nname: NA\noutputs:\n"
    Path("config/experiment/mine.YML").write_text(text, encoding, newline="\r\n")
    assert plan(experiment="mine").jobs.keys() - plan(methods="ne", name="NA").jobs.keys() == set()


def test_results_are_scored_only_under_the_conditions_that_they_were_made_for():
    Path("out/x8").mkdir(parents=True)
    with pytest.raises(InputError, match="out/x4 is missing"):
        plan(scales=4, outputs__mine="out")
    with pytest.raises(InputError, match="'SSR2' is the title of ssr2"):
        plan(scales=8, outputs__SSR2="out")
    folders = ["x4_noise=5.0_training_noise=0.0", "x4_noise=5.0"]
    for folder in folders:
        Path("out", folder).mkdir()
    corruptions = {"degradation__noise": 5, "training_degradation__noise": "0,5"}
    jobs = plan(scales=4, outputs__mine="out", **corruptions).jobs.values()
    assert [Path(job.settings["folder"]).name for job in jobs if job.step == "collect"] == folders


def test_conditions_that_differ_in_seed_or_kernel_are_told_apart():
    changes = [{"seed": 1}, {"seed": 2}, {"seed": 2, "kernel": "box"}]
    runs = plan(methods="scsr", scales=4, conditions=changes).reports["quality"].settings["runs"]
    assert [(run["values"]["seed"], *run["condition"].values()) for run in runs] == [
        (0, "bicubic", 1),
        (0, "bicubic", 2),
        (0, "box", 2),
    ]


def test_an_item_about_recognisers_that_do_not_run_is_left_out():
    changes = {"recognisers": [], "report__robustness__metrics": "lbp_rank1"}
    assert list(plan(experiment="robustness", **changes).items) == ["trained_clean", "faces"]


def test_an_edited_picture_outdates_only_what_it_feeds():
    shutil.copytree(ORL().folder(Path("data")), "data/orl")
    before = plan(scales=4)
    assert not new_steps(plan(scales=4, data="none"), before)
    picture = Path("data/orl/s1/2.pgm")  # A probe in one fold, and learnt from in the others.
    picture.write_bytes(picture.read_bytes()[:-1] + b"\0")
    assert new_steps(before, plan(scales=4))["enrol"] == 0
    assert new_steps(before, plan(scales=4))["upscale"] == 7
    picture.unlink()
    with pytest.raises(InputError, match=r"s1/2\.pgm: No such file"):
        plan()


def test_a_download_outdates_nothing_and_an_edited_probe_refits_nothing(shared):
    before = plan(experiment="lfw")
    shutil.copytree(shared / "data/lfw", "data/lfw", copy_function=shutil.copyfile)
    assert plan(experiment="lfw").jobs.keys() == before.jobs.keys()
    probe = LFW().pictures(Path("data"), "probe")[0]
    probe.path.write_bytes(probe.path.read_bytes() + b"\0")
    added = new_steps(before, plan(experiment="lfw"))
    assert added == {"register": 1, "degrade": 4, "upscale": 28, "score": 28, "recognise": 29}


def test_edited_code_outdates_only_the_methods_that_use_it():
    shutil.copytree(Path(facesr.__file__).parent, "facesr", ignore=shutil.ignore_patterns("__py*"))
    code = (
        "import json, pathlib; from facesr.pipeline.planning.planner import Planner\n"
        f"jobs = Planner(pathlib.Path({str(workflow_folder())!r}), {{}}).jobs\n"
        "runs = {n: j.settings['method'] for n, j in jobs.items() if j.step == 'upscale'}\n"
        "print(json.dumps(runs))"
    )
    known = set(plan().jobs)

    def outdated_by(file, addition):
        with Path("facesr", file).open("a") as source:
            source.write(addition)
        jobs = json.loads(subprocess.check_output([sys.executable, "-c", code]))
        methods = {method for name, method in jobs.items() if name not in known}
        known.update(jobs)
        return methods

    assert outdated_by("solvers/lasso.py", "# A comment.\n") == set()
    assert outdated_by("solvers/lasso.py", "STALE = 0.4\n") == {"lmcss", "ssr2", "kernel_cascade"}
    assert outdated_by("methods/ne.py", "EDITED = True\n") == {"ne"}


def test_another_edition_of_a_set_is_refused():
    for picture in LFW().pictures(Path("data"), "probe"):
        picture.path.parent.mkdir(parents=True, exist_ok=True)
        picture.path.write_text("funneled")
    with pytest.raises(InputError, match=r"929 more are not the files.*original edition"):
        plan(experiment="lfw")


def test_all_missing_sets_are_named_at_once():
    with pytest.raises(InputError, match="Until then, nothing can be made") as refusal:
        plan(experiment="lmcss_paper", recognisers="lbp").plan().report("table_1")
    assert str(refusal.value).count(" is missing. Apply for it at http") == 7


def test_the_second_set_is_upscaled_with_the_main_sets_dictionary():
    jobs = plan(experiment="lmcss_open", dataset__url="elsewhere", scales=4).jobs.values()
    assert sum(job.step == "get_dataset" for job in jobs) == 2


def test_no_method_tunes_on_the_faces_that_are_scored():
    fits = [j for j in plan(dataset="lfw", split="validation").jobs.values() if j.step == "fit"]
    assert {tuple(job.parents) for job in fits} == {("train",)}


@pytest.mark.parametrize(
    "name",
    ["quickstart", "lfw", "fei", "conventions", "lmcss_open", "ssr2_open", "robustness", "beyond"],
)
def test_each_open_experiment_plans_the_rows_of_its_committed_results(name):
    for module in {"fei": ["torch"], "ssr2_open": ["torch"], "beyond": ["torch", "dlib"]}.get(
        name, ()
    ):
        if not find_spec(module):
            pytest.skip(f"some rows need {module}")
    runs = plan(experiment=name).reports["summarise"].settings["runs"]
    committed = pd.read_csv(workflow_folder() / "results/reference" / name / "summary.csv")
    rows = committed[["dataset", "conventions", "method", "settings", "scale"]].drop_duplicates()
    assert Counter(run["method"] for run in runs) == Counter(rows.method)


def degradations(planned, step):
    jobs = [job for job in planned.jobs.values() if job.step == step]
    return sorted(
        (job.settings["degradation"]["noise"], job.settings["degradation"]["blur"]) for job in jobs
    )


def test_training_has_the_probes_corruptions_unless_it_is_given_its_own():
    few = {"methods": "ne", "scales": 4, "degradation__noise": "0,5", "degradation__blur": 1}
    assert degradations(plan(**few), "fit") == [(0, 1), (5, 1)]
    blind = plan(**few, training_degradation__noise=0)
    assert degradations(blind, "fit") == [(0, 1)]
    labels = [run["condition"] for run in blind.reports["quality"].settings["runs"]]
    assert labels == [{"blur": 1}, {"blur": 1, "noise": 5, "training_noise": 0}]


def test_an_experiments_own_counts_are_cut_to_the_training_faces():
    runs = plan(method__lmcss__train_faces=100, scales=4).reports["quality"].settings["runs"]
    assert [run["chosen"]["k"] for run in runs if run["method"] == "lmcss"] == [50, "all"]


def test_variants_may_be_listed_one_by_one_and_get_more_faces():
    each = [{}, {"k": 20}, {"overlap": 3, "extra_train": True}]
    planned = plan(dataset="lfw", methods="ne", scales=4, method__ne__each=each)
    assert [run["chosen"] for run in planned.reports["quality"].settings["runs"]] == each
    fits = [job.parents for job in planned.jobs.values() if job.step == "fit"]
    assert [[job.settings["role"] for job in fit.values()] for fit in fits] == [
        ["train"],
        ["train", "extra_train"],
    ]


def test_all_atoms_include_the_extra_faces():
    planned = plan(dataset="lfw", methods="ne", method__ne={"k": "all", "extra_train": True})
    upscaling = [job for job in planned.jobs.values() if job.step == "upscale"]
    assert {job.settings["settings"]["k"] for job in upscaling} == {1203 + 1430}


def test_verify_is_lenient_only_where_a_network_is_trained():
    assert plan().reports["verify"].settings["networks"] == []
    trained = plan(method__kernel_cascade__network=0.5)
    assert trained.reports["verify"].settings["networks"] == ["kernel_cascade"]


def test_occlusions_share_a_model():
    swept = plan(methods="ssr2", scales=4, degradation__occlusion="none,eyes,mouth")
    assert Counter(computing(swept.jobs).values())["fit"] == 1
    assert len(swept.reports["quality"].settings["runs"]) == 3


def test_without_the_deep_extra_tables_leave_those_rows_out_and_say_why(monkeypatch):
    monkeypatch.setitem(EXTRAS, "deep", ("a_module_that_is_not_installed",))
    table = plan(experiment="ssr2_open").reports["table_1"].settings
    assert not {"srcnn", "srgan"} & {run["method"] for run in table["runs"]}
    assert (
        "SRGAN is left out; to add it, in the facesr folder, run pip install '.[deep]'"
        in table["omitted"]
    )
    assert "SRCNN is left out" in plan(experiment="lmcss_open").plan().notices[-1]
    with pytest.raises(InputError, match=r"srcnn: this needs an optional extra.*\[deep\]"):
        plan(methods="srcnn")


METHOD = """
import facesr
from {home}helper import GAIN

class {name}(facesr.Method):
    def upscale(self, arrays, low, task):
        return GAIN * task.enlarge(low)
"""


@pytest.mark.parametrize(("source", "home"), [("lab/tuned.py", ""), ("lab.tuned", ".")])
def test_an_own_method_joins_every_table_and_is_outdated_by_its_own_imports(source, home):
    Path("lab").mkdir()
    Path("lab/tuned.py").write_text(METHOD.format(home=home, name="MyGain"))
    code = (
        "import pathlib, sys; from facesr.pipeline.planning.planner import Planner\n"
        f"overrides = dict(add={source!r}, experiment='ssr2_open')\n"
        f"plan = Planner(pathlib.Path({str(workflow_folder())!r}), overrides)\n"
        "for item in plan.items:\n"
        "    if any(run['title'] == 'my_gain' for run in plan.reports[item].settings['runs']):\n"
        "        print(item)\n"
        "print(next(name for name in plan.jobs if name.startswith('my_gain')))"
    )
    printed = []
    for gain in (1, 2):
        Path("lab/helper.py").write_text(f"GAIN = {gain}")
        printed.append(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert {"table_1", "real_case", "noise", "occlusion", "figure_10"} < set(printed[0])
    assert "figure_9" not in printed[0]
    assert printed[0][-1] != printed[1][-1]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("empty_of_methods.py", "x = 1", "defines no subclass"),
        (
            "clash.py",
            "import facesr\nclass Clash(facesr.METHODS['bicubic']):\n    region: int = 1",
            "its own use for 'region'",
        ),
        ("json.py", "", "give it another name"),
        (
            "rival.py",
            METHOD.format(home="", name="Bicubic").replace("from helper import GAIN", ""),
            "name of a built-in",
        ),
    ],
)
def test_a_bad_file_of_methods_is_refused(file, text, message, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path(file).write_text(text)
    with pytest.raises(InputError, match=message):
        plan(add=file)


def test_another_datasets_training_faces_are_fitted_once():
    planned = plan(dataset="lfw", training="orl", methods="ne", scales=4)
    (fit,) = (job for job in planned.jobs.values() if job.step == "fit")
    assert fit.parents["train"].settings["fold"] == 0
    assert planned.reports["quality"].settings["runs"][0]["faces_used"]["folds"] == 1


def test_weights_are_downloaded_by_a_job_of_their_own():
    pytest.importorskip("torch")
    jobs = plan(methods="srgan,srcnn", scales="4,2").jobs.values()
    waiting = [
        (job.settings["method"], "ready" in job.parents) for job in jobs if job.step == "train"
    ]
    assert sorted(waiting) == [("srcnn", False)] * 2 + [("srgan", True)] * 2
    assert sum(job.step == "get_weights" for job in jobs) == 1


def test_a_fault_in_a_manifest_is_not_blamed_on_a_method():
    Path("faces.csv").write_text("path,subject\nnowhere.png,a\n")
    with pytest.raises(InputError, match=r"^\S+faces.csv has a fault"):
        plan(dataset="folder", dataset__path="faces.csv", methods="ne")
