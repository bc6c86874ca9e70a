# get dataset -> register -> degrade -> fit -> upscale -> score, recognise -> tables and figures
#
#   snakemake --cores 2 --config experiment=lfw method__lmcss__k=50,100,150
#
# docs/workflow.md explains how a run works.


include: "workflow/facesr.smk"


rule all:
    default_target: True
    input:
        rules.summarise.output,
        rules.publish.output,
        expand(rules.list_pictures.output, item=PLAN.listings),
        item_files(PLAN.items),
