include: tbbench.yaml
task: tbbench_no_options
lmms_eval_specific_kwargs:
  options: false
  blind: false
