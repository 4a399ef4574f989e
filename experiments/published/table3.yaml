# Table 3 of the NFCDS paper.
protocol: >-
  a 256-pixel DDPM trained on CelebA-HQ;
  the paper names neither the hardware nor the noise levels that it timed.
fields: [s/image]
rows:
  DD-NRLG 100:
    sr ×4 σ_y=0: ["8.02"]
    denoise σ_y=0.1: ["7.92"]
  DD-NRLG 50 + NFCDS:
    sr ×4 σ_y=0: ["4.16"]
    denoise σ_y=0.1: ["4.12"]
