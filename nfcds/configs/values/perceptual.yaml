# Texture over PSNR, on top of fast.yaml. What is not listed here stays as it is there.

- when: {schedule: perceptual, task: sr, method: [dd_nrlg, ddpg, diffpir]}
  set: {schedule.steps: 10}
- when: {schedule: perceptual, task: sr, method: dd_nrlg, filter: &masks [nfcds, low_pass, flat]}
  set: {schedule.steps: 20}
  sigma_y:
    0: {schedule.v_start: 0.85, schedule.v_end: 0.1, schedule.curve: 1.25, schedule.start_gain: 1.2,
      schedule.rebound: 0.2, filter.r_thresh: 54, filter.r_slope: -9, filter.alpha: 0.2,
      filter.gain: 0.98, filter.gain_slope: 0.31, filter.chroma: 0.12}
    0.05: {schedule.v_start: 1.35, schedule.v_end: 0.09, schedule.curve: 1.5,
      schedule.start_gain: 1.3, schedule.rebound: 0.12, filter.r_thresh: 48, filter.r_slope: -15,
      filter.alpha: 0.17, filter.gain: 1.03, filter.gain_slope: 0.24, filter.chroma: 0.45,
      method.mu: 1.55}
- when: {schedule: perceptual, task: sr, method: dd_nrlg}
  scales: [2, 3]
  set: {method.mu: 1}

- when: {schedule: perceptual, task: denoise, method: dd_nrlg, filter: *masks}
  set: {schedule.steps: 4, filter.alpha: 0.15}
  sigma_y:
    0.1: {schedule.v_start: 0.96, schedule.v_end: 0.22, schedule.curve: 0.83,
      schedule.start_gain: 0.12, schedule.rebound: 0.15, schedule.last_correction: 0.9,
      filter.r_thresh: 75, filter.r_slope: 15, filter.gain: 0.75, filter.gain_slope: 0.09,
      filter.chroma: 0, method.mu: 1.08}
    0.5: {schedule.v_start: 0.82, schedule.v_end: 0.27, schedule.curve: 0.95,
      schedule.start_gain: 0.03, schedule.rebound: 0.2, schedule.last_correction: 0.45,
      filter.r_thresh: 60, filter.r_slope: -5, filter.gain: 0.86, filter.gain_slope: 0.05,
      filter.chroma: 0.39, method.mu: 1}
