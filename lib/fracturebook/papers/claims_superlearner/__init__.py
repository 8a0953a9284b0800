"""The audit of Engels et al. (2020), who predict hip fracture from insurance claims with a super learner."""
