from snakemake.settings.types import DeploymentMethod

from morphbench.config.loading import load_study, read_yaml
from morphbench.errors import UserError
from morphbench.planning.plan import Plan
from morphbench.report import partial as partial_report

# A study given with --configfile replaces the starter study: Snakemake would merge the two.
if not workflow.overwrite_configfiles:

    configfile: str(Path(workflow.basedir, "config/config.yaml"))


try:
    # Snakemake's own reader lets a repeated key pass.
    for file in workflow.overwrite_configfiles:
        read_yaml(Path(file))
    uses_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    plan = Plan(load_study(Path(workflow.basedir, "config/defaults.yaml"), config), uses_conda)
except UserError as error:
    sys.exit(str(error))


include: "workflow/rules/common.smk"
include: "workflow/rules/provenance.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/sources.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/morphology.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/tasks.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,
        rules.describe.output,


onstart:
    lift_default_rate_limit()
    limit_local_run()
    log_omissions()
    verify_pinned_sources()
    if unfinished(["report"]) and not workflow.touch:
        # However this run ends, it leaves no report of earlier settings or data.
        remove_report(workflow.dag.needrun_jobs())


onsuccess:
    if any(job.rule.name == "report" for job in workflow.dag.jobs) and not workflow.touch:
        refuse_changed_results()
        print(Path(rules.report.output.summary).read_text(encoding="utf-8"))
        print(f"Report: {Path(rules.report.output.page).absolute()}", flush=True)


onerror:
    if not workflow.local_exec:
        print_causes()
    if unfinished(["report"]) and unfinished(["scores", "costs", "examples"]):
        partial_report.salvage(DESCRIPTION, Path(RESULTS), unfinished())
