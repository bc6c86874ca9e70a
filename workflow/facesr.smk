# Every rule but `all`. A Snakefile of your own brings them in with `include: facesr.WORKFLOW`.


include: "rules/run.smk"
include: "rules/common.smk"
include: "rules/base.smk"
include: "rules/data.smk"
include: "rules/methods.smk"
include: "rules/evaluate.smk"
include: "rules/exchange.smk"
include: "rules/report.smk"
