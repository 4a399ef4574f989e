overrides: [task.sigma_y=0.05]
rows: {plain: [filter=none], nfcds: []}
claims: [{claim: It helps, row: nfcds, against: plain, score: psnr}]
