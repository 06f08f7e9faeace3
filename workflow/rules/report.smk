# Raise the version when the statistics or the report change, so that they are made again.
DESCRIPTION = plan.describe() | {"version": 4}
REPORTING = ["morphology_table", "scores", "costs", "examples", "report"]
BY_NAME = {"name": "{name}"}


rule describe:
    """Write the study down with all its defaults, so that any change to it reaches the report."""
    output:
        f"{RESULTS}/study/resolved.json",
    log:
        log_file("describe"),
    benchmark:
        benchmark_file("describe")
    localrule: True
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=lambda wildcards: DESCRIPTION,
    script:
        "../scripts/describe.py"


rule scores:
    """Turn the outcomes into scores, intervals and paired comparisons."""
    input:
        study=rules.describe.output[0],
        outcomes=lambda wildcards: list(outcomes(wildcards)),
        # The records of every job are read here, so none may be still to come.
        others=[*rules.morphology_table.output, *rules.embeddings.input],
    output:
        scores=report(f"{RESULTS}/scores.csv", category="Report"),
        comparisons=report(f"{RESULTS}/comparisons.csv", category="Report"),
    log:
        log_file("scores"),
    benchmark:
        benchmark_file("scores")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    script:
        "../scripts/scores.py"


rule costs:
    """Gather the time and the memory that each job took."""
    input:
        study=rules.describe.output[0],
        finished=rules.scores.output,
    output:
        f"{RESULTS}/costs.csv",
    log:
        log_file("costs"),
    benchmark:
        benchmark_file("costs")
    localrule: True
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    script:
        "../scripts/costs.py"


rule examples:
    """Ask the embeddings for their neighbours and answers, and analyse a few sentences."""
    input:
        study=rules.describe.output[0],
        outcomes=lambda wildcards: list(outcomes(wildcards)),
        others=rules.scores.input.others,
        vocabularies=expand(rules.vocabulary.output, language=plan.languages),
        ready_made=[
            rules.pretrained.output[0].format(language=code, embedding=name)
            for code, language in plan.languages.items()
            for name in language.pretrained
        ],
        encoders=expand(rules.fetch_encoder.output, embedding=plan.encoders),
    output:
        f"{RESULTS}/examples.json",
    log:
        log_file("examples"),
    benchmark:
        benchmark_file("examples")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    script:
        "../scripts/examples.py"


rule report:
    """Write the report, its tables and its figures."""
    input:
        study=rules.describe.output[0],
        tables=[*rules.scores.output, *rules.morphology_table.output, *rules.costs.output, *rules.examples.output],
    output:
        page=report(f"{RESULTS}/report.html", category="Report"),
        summary=f"{RESULTS}/summary.txt",
        tables=report(directory(f"{RESULTS}/tables"), patterns=["{name}.csv"], category="Tables", labels=BY_NAME),
        figures=report(directory(f"{RESULTS}/figures"), patterns=["{name}.svg"], category="Figures", labels=BY_NAME),
    log:
        log_file("report"),
    benchmark:
        benchmark_file("report")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    script:
        "../scripts/report.py"
