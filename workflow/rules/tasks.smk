rule dataset:
    """Read, split and analyse a dataset, once for all embeddings."""
    input:
        corpus=rules.corpus.output[0],
        vocabulary=rules.vocabulary.output[0],
        analyser=if_analysed(rules.train_analyser.output[0]),
        segmenter=rules.train_segmenter.output[0],
        files=data_files("dataset"),
    output:
        directory(f"{LANGUAGE}/datasets/{{dataset}}"),
    log:
        log_file("dataset", "language", "dataset"),
    benchmark:
        benchmark_file("dataset", "language", "dataset")
    priority: EARLY
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("dataset"),
    script:
        "../scripts/dataset.py"


rule encode_dataset:
    """Compute an encoder's vectors of a dataset, once for all seeds."""
    input:
        unpack(twin),
        dataset=rules.dataset.output[0],
        encoder=rules.fetch_encoder.output[0],
    output:
        directory(f"{LANGUAGE}/features/{{embedding}}/datasets/{{dataset}}"),
    log:
        log_file("encode_dataset", "language", "embedding", "dataset"),
    benchmark:
        benchmark_file("encode_dataset", "language", "embedding", "dataset")
    priority: EARLY
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
        slurm_partition=partition,
        gpu=gpus,
        gpu_users=gpu_users,
    params:
        settings=settings("encode_dataset"),
    script:
        "../scripts/encode_dataset.py"


rule encode_candidates:
    """Compute an encoder's vectors of the analogy candidates."""
    input:
        vocabulary=rules.vocabulary.output[0],
        encoder=rules.fetch_encoder.output[0],
    output:
        directory(f"{LANGUAGE}/features/{{embedding}}/candidates"),
    log:
        log_file("encode_candidates", "language", "embedding"),
    benchmark:
        benchmark_file("encode_candidates", "language", "embedding")
    priority: EARLY
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
        slurm_partition=partition,
        gpu=gpus,
        gpu_users=gpu_users,
    params:
        settings=settings("encode_candidates"),
    script:
        "../scripts/encode_candidates.py"


rule baseline:
    """Score a dataset's trivial baseline."""
    input:
        dataset=rules.dataset.output[0],
        vocabulary=candidates,
    output:
        directory(f"{LANGUAGE}/outcomes/{{dataset}}/baseline"),
    log:
        log_file("baseline", "language", "dataset"),
    benchmark:
        benchmark_file("baseline", "language", "dataset")
    group:
        lambda wildcards: small_jobs(wildcards.language)
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("baseline"),
    script:
        "../scripts/evaluate.py"


rule evaluate:
    """Run one embedding on one dataset, and store the outcome of each test item."""
    input:
        unpack(vectors),
        dataset=rules.dataset.output[0],
        vocabulary=candidates,
    output:
        directory(f"{LANGUAGE}/outcomes/{{dataset}}/{{embedding}}/seed{{seed}}"),
    log:
        log_file("evaluate", "language", "embedding", "dataset", "seed"),
    benchmark:
        benchmark_file("evaluate", "language", "embedding", "dataset", "seed")
    group:
        word_task_group
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
        slurm_partition=partition,
        gpu=gpus,
        gpu_users=gpu_users,
    params:
        settings=settings("evaluate"),
    script:
        "../scripts/evaluate.py"
