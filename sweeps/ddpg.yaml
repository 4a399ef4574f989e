# The filter for DDPG in the settings of Table 4, for which the paper gives no radii.
overrides: [method=ddpg, schedule=paper, task=sr]
studies: {task.sigma_y: [0, 0.05]}
space:
  filter.r_thresh: {low: 4, high: 128}
  filter.alpha: {low: 0.02, high: 10, log: true}
