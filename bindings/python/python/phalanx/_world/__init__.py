"""One large scene of rigid bodies, soft bodies and fluids."""
