# DPS, ΠGDM, RED-Diff and DAPS as published, and the tasks that are not spectral. Under the other
# schedules, those four run with their classes' values (sweeps/guided.yaml) on each task's own levels.

- when: {schedule: paper, method: dps, task: inpaint}
  made_by: &dps {source: the FFHQ settings of DPS's code}
  set: {schedule.steps: 1000, method.relative: false, method.scale: 0.5}
  sigma_y: &radii {0: {filter.r_thresh: 35}, 0.05: {filter.r_thresh: 25}}
- when: {schedule: paper, method: dps, task: phase}
  made_by: *dps
  set: {schedule.steps: 1000, method.relative: false, method.scale: 1}
  sigma_y: *radii
- when: {schedule: paper, method: dps}
  made_by: {source: the FFHQ settings of DPS's code for SR and blur}
  set: {schedule.steps: 1000, method.relative: false, method.scale: 0.3}
  sigma_y: *radii

- when: {schedule: paper, method: pigdm}
  made_by: {source: the ImageNet scripts of ΠGDM's authors}
  set: {method.weight: 1, method.eta: 1}
  sigma_y: *radii

- when: {schedule: paper, method: red_diff, task: inpaint}
  made_by: &red_diff {source: the ImageNet scripts of RED-Diff's authors}
  set: {method.relative: false, method.rate: 0.25}
  sigma_y:
    0: {filter.r_thresh: 35, method.lam: 0.25}
    0.001: {method.lam: 1}
    0.05: {filter.r_thresh: 25}
- when: {schedule: paper, method: red_diff, task: [deblur, hdr, phase]}
  made_by: *red_diff
  set: {method.relative: false, method.lam: 0.25, method.rate: 0.5}
  sigma_y: *radii
- when: {schedule: paper, method: red_diff}
  made_by: {source: the ImageNet script of RED-Diff's authors for SR}
  set: {method.relative: false, method.lam: 0.25, method.rate: 0.1}
  sigma_y: *radii

- when: {schedule: paper, method: daps, task: hdr}
  made_by: &daps {source: the FFHQ and ImageNet settings of DAPS's code}
  set: &daps_values
    {schedule.steps: 200, method.relative: false, method.ode_steps: 5, method.langevin_steps: 100,
    method.tau: 0.01, method.temperature: 1, method.rate: 2.0e-5}
  sigma_y: *radii
- when: {schedule: paper, method: daps, task: phase}
  made_by: *daps
  set: {<<: *daps_values, method.rate: 5.0e-5}
  sigma_y: *radii
- when: {schedule: paper, method: daps, task: inpaint, task.mask: box}
  made_by: *daps
  set: {<<: *daps_values, method.rate: 5.0e-5}
  sigma_y: *radii
- when: {schedule: paper, method: daps, task: deblur, task.kernel: motion}
  made_by: *daps
  set: {<<: *daps_values, method.rate: 5.0e-5}
  sigma_y: *radii
- when: {schedule: paper, method: daps}
  made_by: {source: 'the settings of DAPS''s code for SR, Gaussian blur and random masks'}
  set: {<<: *daps_values, method.rate: 1.0e-4}
  sigma_y: *radii

- when: {schedule: &short [fast, perceptual, fast_unfiltered, plain], task: jpeg, method: daps}
  made_by: &jpeg
    command: nfcds sweep jpeg IMAGES data.limit=4 prior.precision=bfloat16
    prior: cifar10
    images: 4 ImageNet photos of 128 pixels
  set: &jpeg_levels
    {schedule.steps: 2, schedule.relative: true, schedule.start_gain: 0, schedule.v_start: 3.154,
    schedule.v_end: 0.882, filter.gain: 0.0268}
  sigma_y: {0: {method.rate: 0.5}}
- when: {schedule: *short, task: jpeg}
  made_by: *jpeg
  set: *jpeg_levels
- when: {schedule: one_pass, task: jpeg}
  made_by: *jpeg
  set: {schedule.relative: true, schedule.start_gain: 0, schedule.v_start: 3.154}

- when: {schedule: *short, task: hdr}
  made_by:
    command: nfcds sweep hdr IMAGES data.limit=8 prior.precision=bfloat16
    prior: cifar10
    images: 8 ImageNet thumbnails of 32 pixels
  sigma_y:
    0: {schedule.v_start: 0.7409, schedule.v_end: 0.05606}
    0.05: {schedule.v_start: 0.468, schedule.v_end: 0.04437}

- when: {schedule: *short, task: phase, method: daps}
  made_by: &phase
    command: nfcds sweep phase IMAGES data.limit=8 prior.precision=bfloat16
    prior: cifar10
    images: 8 ImageNet thumbnails of 32 pixels
  set:
    {schedule.steps: 50, schedule.v_start: 6.016, schedule.v_end: 0.04096,
    method.langevin_steps: 50, method.temperature: 0.03428, method.rate: 0.5}
- when: {schedule: *short, task: phase}
  made_by: *phase
  set: &phase_levels {schedule.steps: 50, schedule.v_start: 6.016, schedule.v_end: 0.04096}
- when: {schedule: *short, task.tier: differentiable}
  made_by: *phase
  set: *phase_levels

- when:
    schedule: *short
    task: [mri, tomography, deepinv.physics.mri.MRI]
  made_by: &mri
    command: nfcds sweep mri IMAGES data.limit=6 prior.precision=bfloat16
    prior: cifar10
    images: 6 ImageNet thumbnails of 32 pixels
  set: &mri_values
    {schedule.v_start: 0.8877, schedule.v_end: 0.06256, filter.gain: 0.6026, filter.chroma: 0}
- when: {schedule: *short, task.tier: linear}
  made_by: *mri
  set: *mri_values
