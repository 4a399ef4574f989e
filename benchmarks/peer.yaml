# From tune_peer.py.
SR, σ_y = 0: {sampler: DiffPIR, steps: 20, zeta: 1.0, lam: 2.0}
SR, 0.05: {sampler: DDRM, steps: 7, headroom: 0.518, end: 0.093, curve: 1.319, eta: 0.169}
Denoising, 0.1: {sampler: DDRM, steps: 1, headroom: 0, end: 1, curve: 1, eta: 1}
Denoising, 0.25: {sampler: DDRM, steps: 1, headroom: 0, end: 1, curve: 1, eta: 1}
Denoising, 0.5: {sampler: DDRM, steps: 1, headroom: 0, end: 1, curve: 1, eta: 1}
