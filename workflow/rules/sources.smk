from morphbench.synthetic.files import FILES


rule fetch:
    """Get a file from the mirror, the cache or the network, and check it against its pin."""
    input:
        local=lambda wildcards: escape_input_path(plan.locate.downloads[wildcards.file]["path"] or "") or [],
    output:
        f"{RESULTS}/sources/{{file}}",
    log:
        log_file("fetch", "file"),
    benchmark:
        benchmark_file("fetch", "file")
    priority: FIRST
    localrule: True
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("fetch"),
        # Snakemake stores no parameter that follows from `resources`, so this is the place for the unmasked URL.
        # It holds only strings: a pickled Path would not load in a conda environment of another Python version.
        access=lambda wildcards, resources: {
            "url": plan.locate.downloads[wildcards.file]["url"],
            "cache": plan.study.cache,
            "mirror": plan.study.mirror,
        },
    script:
        "../scripts/fetch.py"


rule fetch_encoder:
    """Get a Hugging Face model, so that no later job needs the network."""
    input:
        local=list_encoder_files,
    output:
        f"{RESULTS}/encoders/{{embedding}}.json",
    log:
        log_file("fetch_encoder", "embedding"),
    benchmark:
        benchmark_file("fetch_encoder", "embedding")
    priority: FIRST
    localrule: True
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("fetch_encoder"),
    script:
        "../scripts/fetch_encoder.py"


rule synthesise:
    """Write the demo's data."""
    output:
        [f"{RESULTS}/data/{{language}}/{name}" for name in FILES],
    log:
        log_file("synthesise", "language"),
    benchmark:
        benchmark_file("synthesise", "language")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("synthesise"),
    script:
        "../scripts/synthesise.py"


rule download:
    """Target: everything that needs the network."""
    input:
        expand(rules.fetch.output, file=plan.locate.downloads),
        expand(rules.fetch_encoder.output, embedding=plan.encoders),
