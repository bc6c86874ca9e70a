from facesr.pipeline.runner import run_job

inputs = {name: files for name, files in snakemake.input.items() if files}
run_job(snakemake.params.job, inputs, dict(snakemake.output.items()), snakemake.log[0])
