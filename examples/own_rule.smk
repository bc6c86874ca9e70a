# A Snakefile of your own, with an ordinary rule on facesr's results. From any folder:
#
#   facesr run --snakefile own_rule.smk
#   snakemake --snakefile own_rule.smk --cores 2

import facesr


include: facesr.WORKFLOW


rule all:
    input:
        expand("hardest_faces/lmcss_x{scale}.csv", scale=[4]),


rule hardest_faces:
    """List the ten probes on which LM-CSS does worst."""
    input:
        scores=lambda wildcards: result_of("scores", method="lmcss", k=150, scale=wildcards.scale),
    output:
        table="hardest_faces/lmcss_x{scale}.csv",
    run:
        import pandas as pd

        pd.read_csv(input.scores).nsmallest(10, "psnr").to_csv(output.table, index=False)
