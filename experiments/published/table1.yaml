# Table 1 of the NFCDS paper.
protocol: >-
  a 256-pixel DDPM trained on CelebA-HQ, on CelebA-HQ faces;
  the paper does not say which faces, how many, or which LPIPS network.
fields: [r_thresh, alpha]
rows:
  DD-NRLG + NFCDS:
    sr ×4 σ_y=0: ["35", "5"]
    sr ×4 σ_y=0.05: ["25", "5"]
    denoise σ_y=0.1: ["64", "5"]
    denoise σ_y=0.25: ["35", "5"]
    denoise σ_y=0.5: ["25", "5"]
