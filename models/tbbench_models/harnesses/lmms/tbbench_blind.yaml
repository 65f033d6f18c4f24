include: tbbench.yaml
task: tbbench_blind
lmms_eval_specific_kwargs:
  options: true
  blind: true
