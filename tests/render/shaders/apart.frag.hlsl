#include "tint.hlsli"

Texture2D picture : register(t1);
SamplerState picture_sampler : register(s1);
Texture2D other : register(t2);
SamplerState shared_sampler : register(s7);
Texture2D<float> depths : register(t0, space1);
SamplerComparisonState comparison : register(s0, space1);

float4 shade() : SV_Target {
  const float2 beyond = float2(1.25, 0.5);
  return float4(picture.Sample(picture_sampler, beyond).r, other.Sample(shared_sampler, beyond).r,
                depths.SampleCmpLevelZero(comparison, beyond, 0.5) * BLUE, ALPHA);
}
