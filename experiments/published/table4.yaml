# Table 4 of the NFCDS paper.
protocol: >-
  a 256-pixel DDPM trained on CelebA-HQ, on CelebA-HQ faces;
  the paper does not say which faces, how many, or which LPIPS network.
fields: [PSNR, SSIM, LPIPS]
rows:
  DiffPIR:
    sr ×4 σ_y=0: ["29.83", "0.8352", "0.085"]
    sr ×4 σ_y=0.05: ["26.81", "0.7637", "0.096"]
  DiffPIR + NFCDS:
    sr ×4 σ_y=0: ["30.02", "0.8458", "0.090"]
    sr ×4 σ_y=0.05: ["27.13", "0.7714", "0.097"]
  DDPG:
    sr ×4 σ_y=0: ["31.80", "0.8829", "0.051"]
    sr ×4 σ_y=0.05: ["29.57", "0.8329", "0.106"]
  DDPG + NFCDS:
    sr ×4 σ_y=0: ["32.12", "0.8914", "0.062"]
    sr ×4 σ_y=0.05: ["30.01", "0.8412", "0.100"]
