name: gyms
profile: gyms
config-version: 2
version: "1.0"
flags: {send_anonymous_usage_stats: false}
