# get dataset -> register -> degrade -> fit dictionary -> upscale -> score -> tables and figures
#
#   snakemake --cores 2 --config experiment=lfw method__lmcss__k=50,100,150


include: "workflow/rules/run.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/step.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/exchange.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.summarise.output,
        rules.publish.output,
        expand(rules.list_pictures.output, item=PLAN.listings),
        item_files(PLAN.items),
